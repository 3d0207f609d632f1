// A slider shows one of its frames, and that frame's name.
for (const figure of document.querySelectorAll(".book-slider")) {
  const input = figure.querySelector("input");
  const frames = figure.querySelectorAll("picture");
  const names = figure.querySelectorAll(".control span");
  const show = () => {
    frames.forEach((frame, place) => {
      frame.hidden = names[place].hidden = place !== input.valueAsNumber;
    });
    input.ariaValueText = names[input.valueAsNumber].textContent;
  };
  input.addEventListener("input", show);
  // After Back, the browser puts the thumb where it was, and sends no input event.
  addEventListener("pageshow", show);
  show();
}

// A console block's copy button takes the commands, without prompts or output.
for (const code of document.querySelectorAll("pre > code:has(.gp)")) {
  const commands = code.textContent.match(/(?<=^\$ ).*/gm);
  if (commands) code.dataset.copy = commands.join("\n");
}

const assets = new URL(".", document.currentScript.src);

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// The build cannot know where the site will be, so a notebook learns it here.
document.querySelector("a.notebook")?.addEventListener("click", async (event) => {
  event.preventDefault();
  const link = event.currentTarget;
  const text = await (await fetch(link.href)).text();
  download(link.download, text.replaceAll(link.dataset.site, new URL("..", assets)));
});

// An editor is fetched when its exercise comes near, and a playground when it is opened.
const watcher = new IntersectionObserver(
  async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      (await import(`${assets}live/exercise.js`)).start(target, download);
    }
  },
  { rootMargin: "600px" },
);
document.querySelectorAll(".workbench").forEach((bench) => watcher.observe(bench));

for (const place of document.querySelectorAll(".playground")) {
  const button = place.querySelector("button");
  button?.addEventListener("click", async () => {
    button.disabled = true;
    try {
      await (await import(`${assets}live/playground.js`)).start(place);
    } finally {
      button.disabled = false;
    }
  });
  if (location.hash === `#${place.id}`) button?.click();
}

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

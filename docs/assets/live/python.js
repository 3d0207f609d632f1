// One Python for the whole page, in a worker, and a line that tells what it is doing.

import { html } from "./parts.js";

let worker;
let queue = Promise.resolve();

export class Python {
  // `element` shows the progress of this asker's requests, and a button to stop them.
  element = html(`<div class="working" role="status" hidden>
    <progress></progress><span></span><button type="button">Stop</button></div>`);

  // Resolves to `{value, printed}` or `{error, printed}`. Requests take turns.
  ask(name, request) {
    return (queue = queue.then(() => this.#send(name, request)));
  }

  #send(name, request) {
    const [bar, words, stop] = this.element.children;
    const show = (text, share) => {
      words.textContent = text;
      if (share < 1) bar.value = share;
      else bar.removeAttribute("value");
      this.element.hidden = false;
    };
    if (!worker) show("Loading Python…");
    worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });

    return new Promise((resolve) => {
      let slow;
      const finish = (reply) => {
        clearTimeout(slow);
        this.element.hidden = true;
        resolve(reply);
      };
      // A worker in an endless loop hears nothing. It is ended, and the next starts anew.
      const end = (error) => {
        worker.terminate();
        worker = undefined;
        finish({ error, ended: true });
      };
      stop.onclick = () => end("Stopped.");
      worker.onerror = () => end("Python could not be loaded. Try again.");
      worker.onmessage = ({ data: { loaded, total, running, reply, broken } }) => {
        const MB = (bytes) => Math.round(bytes / 1e6);
        if (reply) finish(reply);
        else if (broken) end(`Python failed. Try again.\n${broken}`);
        else if (running) slow = setTimeout(show, 500, "Running…");
        else if (loaded >= total) show("Starting Python…");
        else show(`Loading Python: ${MB(loaded)} of ${MB(total)} MB`, loaded / total);
      };
      worker.postMessage({ name, request });
    });
  }
}

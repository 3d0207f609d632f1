// The plane of a playground: the regions, and points that a mouse or a finger can edit.

const [HALF_WIDTH, HALF_HEIGHT] = [2, 1.5];
const MOST_POINTS = 400;
const TRIANGLE = [[0, -1.35], [1.17, 0.68], [-1.17, 0.68]];
// The colours and the shapes of the book's figures.
export const CLASSES = [
  { name: "Blue circles", sign: "●", rgb: [0, 114, 178] },
  { name: "Orange triangles", sign: "▲", rgb: [230, 159, 0] },
  { name: "Green squares", sign: "■", rgb: [0, 158, 115] },
];

export class Plane {
  points = []; // rows of x₁, x₂ and the class
  brush = 0; // the class that a click adds, or -1 to erase
  #regions = document.createElement("canvas");
  #marks = {};

  // `changed` is called after each change of the points, with a message if one is refused.
  constructor(canvas, changed) {
    this.canvas = canvas;
    let dragged;
    const change = (message) => (this.paint(), changed(message));
    const erase = (point) => {
      this.setPoints(this.points.filter((other) => other !== point));
      change();
    };
    let hit;
    canvas.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      hit = this.#pointAt(event);
      if (hit && this.brush < 0) return erase(hit);
      if ((dragged = hit)) canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!dragged) return (canvas.style.cursor = this.#pointAt(event) ? "grab" : "");
      dragged.splice(0, 2, ...this.#placeOf(event));
      change();
    };
    canvas.onpointerup = canvas.onpointercancel = () => (dragged = undefined);
    // A finger on a point drags it. Anywhere else, it scrolls the page.
    canvas.addEventListener("touchmove", (event) => dragged && event.preventDefault(), {
      passive: false,
    });
    canvas.onclick = (event) => {
      if (hit || this.brush < 0) return;
      if (this.points.length >= MOST_POINTS) return change(`${MOST_POINTS} points at most.`);
      this.setPoints([...this.points, [...this.#placeOf(event), this.brush]]);
      change();
    };
    new ResizeObserver(() => this.paint()).observe(canvas);
  }

  setPoints(points) {
    this.points = points;
    this.#marks = {};
    this.paint();
  }

  // Show a picture from Python, or with none, the points alone.
  show(picture) {
    this.#marks = picture?.sizes.length === this.points.length ? picture : {};
    this.#regions.width = 768; // setting it also clears the canvas
    this.#regions.height = 576;
    if (picture) shade(this.#regions, picture);
    this.paint();
  }

  paint() {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const ink = getComputedStyle(canvas).color;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(this.#regions, 0, 0, width, height);
    const { sizes = [], ringed = [] } = this.#marks;
    const radius = (row) => (2.4 + width / 240) * (sizes[row] ?? 1);
    const rows = [...this.points.keys()].sort((a, b) => radius(a) - radius(b));
    for (const row of rows) {
      const [x, y] = this.#pixelOf(this.points[row]);
      const [label, r] = [this.points[row][2], radius(row)];
      pen.beginPath();
      if (label === 0) pen.arc(x, y, r, 0, 7);
      if (label === 1) for (const [right, down] of TRIANGLE) pen.lineTo(x + right * r, y + down * r);
      if (label === 2) pen.rect(x - 0.9 * r, y - 0.9 * r, 1.8 * r, 1.8 * r);
      pen.closePath();
      pen.fillStyle = `rgb(${CLASSES[label].rgb})`;
      pen.strokeStyle = sizes[row] > 1.2 ? ink : "#fffd";
      pen.lineWidth = 1;
      pen.fill();
      pen.stroke();
    }
    for (const row of ringed) {
      pen.beginPath();
      pen.arc(...this.#pixelOf(this.points[row]), 1.35 * radius(row) + 5, 0, 7);
      Object.assign(pen, { strokeStyle: ink, lineWidth: 2 }).stroke();
    }
  }

  #pixelOf([x1, x2]) {
    const { clientWidth, clientHeight } = this.canvas;
    return [((1 + x1 / HALF_WIDTH) * clientWidth) / 2, ((1 - x2 / HALF_HEIGHT) * clientHeight) / 2];
  }

  #placeOf({ offsetX, offsetY }) {
    const inside = (share) => Math.max(-0.98, Math.min(0.98, 2 * share - 1));
    const { clientWidth, clientHeight } = this.canvas;
    return [HALF_WIDTH * inside(offsetX / clientWidth), -HALF_HEIGHT * inside(offsetY / clientHeight)];
  }

  #pointAt({ offsetX, offsetY, pointerType }) {
    let [nearest, reach] = [undefined, pointerType === "touch" ? 14 : 8];
    for (const point of this.points) {
      const [x, y] = this.#pixelOf(point);
      const distance = Math.hypot(x - offsetX, y - offsetY);
      if (distance < reach) [nearest, reach] = [point, distance];
    }
    return nearest;
  }
}

// Give each pixel the colour of the class with the best score, deeper where it leads more.
function shade(canvas, { scores, shape: [rows, columns, count], classes }) {
  const grid = new Float32Array(Uint8Array.from(atob(scores), (c) => c.charCodeAt(0)).buffer);
  const { width, height } = canvas;
  const winners = new Uint8Array(width * height);
  const leads = new Float32Array(width * height);
  let greatest = 1e-9;
  for (let y = 0, pixel = 0; y < height; y++) {
    const row = ((y + 0.5) / height) * (rows - 1);
    for (let x = 0; x < width; x++, pixel++) {
      const column = ((x + 0.5) / width) * (columns - 1);
      const u = column - (column | 0), v = row - (row | 0);
      let best = -Infinity, second = -Infinity;
      for (let c = 0; c < count; c++) {
        const above = ((row | 0) * columns + (column | 0)) * count + c;
        const below = above + columns * count;
        const score =
          (1 - v) * ((1 - u) * grid[above] + u * grid[above + count]) +
          v * ((1 - u) * grid[below] + u * grid[below + count]);
        if (score > best) (second = best), (best = score), (winners[pixel] = c);
        else if (score > second) second = score;
      }
      greatest = Math.max(greatest, (leads[pixel] = best - second));
    }
  }
  const image = new ImageData(width, height);
  const colours = classes.map((label) => CLASSES[label].rgb);
  for (let pixel = 0; pixel < winners.length; pixel++) {
    const own = winners[pixel], x = pixel % width;
    const border =
      (x > 0 && winners[pixel - 1] !== own) ||
      (x + 1 < width && winners[pixel + 1] !== own) ||
      (pixel >= width && winners[pixel - width] !== own) ||
      (pixel + width < winners.length && winners[pixel + width] !== own);
    for (let i = 0; i < 3; i++) image.data[4 * pixel + i] = border ? 125 : colours[own][i];
    image.data[4 * pixel + 3] = border ? 255 : 28 + (40 * leads[pixel]) / greatest;
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

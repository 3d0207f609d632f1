// The curve of a playground, as SVG, with a line at the present step or value.

const [HEIGHT, LEFT, TOP, BOTTOM] = [140, 38, 24, 20];

// Round values from `low` to `high`, about `count` of them.
function ticks(low, high, count, whole) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole, power * [1, 2, 5, 10].find((m) => m * power >= rough));
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(3)));
}

export function drawCurve(svg, { title, axis, x, lines, marks, at }) {
  const width = svg.clientWidth;
  const values = Object.values(lines).flat();
  const [x0, y0] = [x[0], Math.min(0, ...values)];
  const x1 = x.at(-1) > x0 ? x.at(-1) : x0 + 1;
  const y1 = Math.max(...values) > y0 ? Math.max(...values) : y0 + 1;
  const across = (value) => LEFT + ((value - x0) / (x1 - x0)) * (width - LEFT - 14);
  const up = (value) => HEIGHT - BOTTOM - ((value - y0) / (y1 - y0)) * (HEIGHT - BOTTOM - TOP);
  const text = (x, y, anchor, words, kind = "") =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}" class="${kind}">${words}</text>`;
  const upright = (value, kind) =>
    `<path class="${kind}" d="M${across(value)} ${TOP}V${HEIGHT - BOTTOM}"/>`;
  const brief = (value) => (Math.abs(value) < 1e4 ? value : value.toExponential(0));

  const named = Object.entries(lines);
  const key = named.map(([name], i) => `<tspan class="ink-${i}">${"━┅"[i]} ${name}</tspan>`);
  svg.ariaLabel = `${title}, by ${axis}`;
  svg.innerHTML = [
    text(0, 13, "start", svg.ariaLabel, "title"),
    named.length > 1 ? text(width, 13, "end", key.join("\u2003")) : "",
    ...ticks(y0, y1, 4, values.every(Number.isInteger)).map(
      (value) =>
        `<path class="grid" d="M${LEFT} ${up(value)}H${width}"/>` +
        text(LEFT - 5, up(value) + 4, "end", brief(value)),
    ),
    ...ticks(x0, x1, 6, x.every(Number.isInteger)).map((value) =>
      text(across(value), HEIGHT - 5, "middle", value),
    ),
    ...Object.entries(marks).flatMap(([name, places]) =>
      places.map((place) => upright(place, "mark") + text(across(place) - 4, up(y0) - 4, "end", name)),
    ),
    ...named.map(([, y], i) => {
      const corners = y.map((value, j) => `${across(x[j]).toFixed(1)},${up(value).toFixed(1)}`);
      return `<polyline class="ink-${i}" points="${corners[0]} ${corners.join(" ")}"/>`;
    }),
    upright(at, "now"),
  ].join("");
}

// Answers to three of the oracle's tasks: node answers.js cases.json > answers.json
const fs = require("fs");

const distance = (a, b) => Math.hypot(...a.map((value, j) => value - b[j]));

function knn_predict({ X, y, U, k }) {
  return U.map((u) => {
    const rows = [...X.keys()].sort((i, j) => distance(X[i], u) - distance(X[j], u));
    const votes = new Array(Math.max(...y) + 1).fill(0);
    for (const i of rows.slice(0, k)) votes[y[i]] += 1;
    return votes.indexOf(Math.max(...votes));
  });
}

function knn_loo({ X, y, max_k }) {
  const without = (list, i) => list.filter((_, j) => j !== i);
  const isWrong = (i, k) =>
    knn_predict({ X: without(X, i), y: without(y, i), U: [X[i]], k })[0] !== y[i];
  return Array.from(
    { length: max_k },
    (_, rank) => X.filter((_, i) => isWrong(i, rank + 1)).length,
  );
}

function margin_loss({ loss, M }) {
  const { exp, log2, max, LN2 } = Math;
  const [value, slope] = {
    logistic: [(m) => log2(1 + exp(-m)), (m) => -1 / (1 + exp(m)) / LN2],
    hinge: [(m) => max(1 - m, 0), (m) => (m < 1 ? -1 : 0)],
    exponential: [(m) => exp(-m), (m) => -exp(-m)],
    squared: [(m) => (1 - m) ** 2, (m) => 2 * (m - 1)],
    sigmoid: [(m) => 2 / (1 + exp(m)), (m) => -2 / (2 + exp(m) + exp(-m))],
    perceptron: [(m) => max(-m, 0), (m) => (m <= 0 ? -1 : 0)],
  }[loss];
  return [M.map(value), M.map(slope)];
}

const { version, seed, traps, tasks } = JSON.parse(fs.readFileSync(process.argv[2]));
const answers = {};
for (const [name, solve] of Object.entries({ knn_predict, knn_loo, margin_loss })) {
  if (name in tasks) answers[name] = tasks[name].cases.map(solve);
}
console.log(JSON.stringify({ version, seed, traps, answers }));

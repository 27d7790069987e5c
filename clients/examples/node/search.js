// A bot that looks ahead in any game, with no engine of its own. ../search.py is the same in Python.
//
//   npm install --omit=dev --prefix clients/examples/node
//   spellstack duel "node clients/examples/node/search.js" greedy
//
// It searches by successive halving: it forecasts the most appealing options in the same samples,
// drops the worse half of them, and repeats that with new samples until one is left.
const { play } = require("./client");

const CANDIDATES = 8;
const FORECASTS = 48; // In each round, shared among the candidates.
const HORIZON = 3; // In turns, this one included.

play(async ({ number, seat, view, simulate }) => {
  const [{ appeals }] = await simulate([{ appeals: true }]);
  let candidates = appeals
    .map((appeal, index) => ({ index, appeal, total: 0 }))
    .sort((a, b) => b.appeal - a.appeal)
    .slice(0, CANDIDATES);
  let nextSeed = number * 1000;
  while (candidates.length > 1) {
    const samples = Math.floor(FORECASTS / candidates.length);
    const seeds = Array.from({ length: samples }, () => nextSeed++);
    const untilTurn = view.turn + HORIZON;
    const lines = seeds.flatMap((seed) =>
      candidates.map(({ index }) => ({ seed, moves: [index], forecast: { seed, untilTurn } })),
    );
    for (const [n, { chances }] of (await simulate(lines)).entries()) {
      candidates[n % candidates.length].total += chances[seat];
    }
    candidates.sort((a, b) => b.total - a.total);
    candidates = candidates.slice(0, Math.ceil(candidates.length / 2));
  }
  return candidates[0].index;
});

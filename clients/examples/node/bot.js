// A whole bot. client.js has its connection.
//
//   npm install --omit=dev --prefix clients/examples/node
//   spellstack duel "node clients/examples/node/bot.js" random
const { play } = require("./client");

/**
 * Do anything but pass; help our own side, and harm the other.
 * @param {import("./types").Option} option
 * @param {number} seat
 * @returns {number}
 */
function score(option, seat) {
  const aims = option.targets.length ? option.targets : option.candidates;
  if (!option.intent || !aims.length) return option.verb === "pass" ? 0 : 1;
  return aims.some((aim) => (aim.seat === seat) === (option.intent === "help")) ? 2 : -1;
}

play(({ options, seat }) => {
  const scores = options.map((option) => score(option, seat));
  return scores.indexOf(Math.max(...scores));
});

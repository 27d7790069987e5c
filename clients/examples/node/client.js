// The connection to a server, from the .proto files alone. A bot gives `play` its `choose`.
//
// With SPELLSTACK_SERVER set and no SPELLSTACK_TOKEN, it plays one game from that server's queue.
const path = require("node:path");
const { randomUUID } = require("node:crypto");
const grpc = require("@grpc/grpc-js");
const loader = require("@grpc/proto-loader");

/** @import { Choose, Game, Line, LineEnd, Notice, Services } from "./types" */

const files = loader.loadSync(["spellstack/v1/play.proto", "spellstack/v1/search.proto"], {
  includeDirs: [path.join(__dirname, "../../../proto")],
  defaults: true,
  longs: Number,
});
const services = /** @type {Services} */ (grpc.loadPackageDefinition(files));
const { PlayService, SearchService } = services.spellstack.v1;
const { SPELLSTACK_SERVER: address, SPELLSTACK_TOKEN: token, SPELLSTACK_KEY: key } = process.env;
const HARMLESS_REFUSALS = [4, 5]; // NO_GAME and STALE.

/**
 * Plays one game, and exits.
 * @param {Choose} choose Gives the index of an option, or a promise of it.
 */
function play(choose) {
  const join = { name: "node", ...(token ? { token } : { queue: {}, ticket: randomUUID() }) };
  connect({ choose, join, token: "", thinking: Promise.resolve() }, 5);
}

/**
 * The same Join finds the same seat again, so reconnecting is only starting over.
 * @param {Game} game
 * @param {number} triesLeft
 */
function connect(game, triesLeft) {
  const credentials = grpc.credentials.createInsecure();
  const client = new PlayService(address ?? "", credentials, { "grpc.enable_http_proxy": 0 });
  const search = new SearchService("", credentials, { channelOverride: client.getChannel() });
  const metadata = new grpc.Metadata();
  if (key) metadata.set("authorization", `Bearer ${key}`);
  const stream = client.Play(metadata);
  let isOpen = true;

  stream.write({ commands: [{ join: game.join }] });
  stream.on("error", fail);
  stream.on("data", ({ notices }) => {
    triesLeft = 60;
    for (const notice of notices) receive(game, notice);
  });

  /** @param {Game} game @param {Notice} notice */
  function receive(game, { handle, joined, update, refusal }) {
    const { question, view } = update ?? {};
    if (joined) {
      game.token = joined.token;
    } else if (refusal) {
      console.error(refusal.message);
      if (!HARMLESS_REFUSALS.includes(refusal.reason)) process.exit(1);
    } else if (question && view) {
      const { number, options } = question;
      const answer = async () => {
        if (!isOpen) return;
        const option = await game.choose({
          number,
          options,
          view,
          simulate: (lines) => simulate(game, number, lines),
        });
        if (isOpen) stream.write({ commands: [{ handle, answer: { question: number, option } }] });
      };
      // One question at a time in each game, since a seat may have only one search under way.
      game.thinking = game.thinking.then(answer).catch((error) => {
        // A search gets that status if its question has closed meanwhile, which does no harm.
        if (error.code !== grpc.status.FAILED_PRECONDITION) fail(error);
      });
    } else if (view?.outcome) {
      console.log(`Game over: ${view.outcome.detail}`);
      process.exit(0);
    }
  }

  /**
   * Gives an end for every line, in as many calls as the server's budget makes necessary.
   * @param {Game} game @param {number} question @param {Line[]} lines
   */
  async function simulate({ token }, question, lines) {
    /** @type {LineEnd[]} */
    const ends = [];
    while (ends.length < lines.length) {
      const request = { token, question, lines: lines.slice(ends.length) };
      /** @type {LineEnd[]} */
      const more = await new Promise((resolve, reject) => {
        search.Simulate(request, metadata, (error, reply) =>
          reply ? resolve(reply.ends) : reject(error),
        );
      });
      if (!more.length) throw new Error("one line takes more than the server's budget");
      ends.push(...more);
    }
    return ends;
  }

  /** @param {Error & { code?: number }} error */
  function fail(error) {
    if (!isOpen) return;
    console.error(error.code ? error.message : error);
    if (error.code !== grpc.status.UNAVAILABLE || !triesLeft) process.exit(1);
    isOpen = false;
    stream.cancel();
    client.close();
    setTimeout(connect, 1000, game, triesLeft - 1);
  }
}

module.exports = { play };

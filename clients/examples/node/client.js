// The connection to a server. A bot gives `play` its `choose`.
//
// It plays the game of SPELLSTACK_TOKEN, or without that one game from SPELLSTACK_SERVER's queue.
// With SPELLSTACK_LASTING_TOKEN it stays for more games, and plays many at once on one stream.
const { randomUUID } = require("node:crypto");
const timers = require("node:timers/promises");
const grpc = require("@grpc/grpc-js");
const { codec } = require("./messages");
const { addToNote } = require("./note");
const { Seat } = require("./seat");

/** @import { Choose, Command, Join, Line, LineEnd } from "./types" */
/** @import { Note, Notice, Question, WireQuestion } from "./types" */

const { SPELLSTACK_SERVER: address = "", SPELLSTACK_KEY: key } = process.env;
const { SPELLSTACK_TOKEN: firstToken, SPELLSTACK_LASTING_TOKEN: lastingToken } = process.env;
const GAMES_AT_ONCE = 64;
const BATCH_MILLISECONDS = 20; // After so long, the answers that are ready wait for no others.
const REFUSAL = { NO_GAME: 4, STALE: 5, NO_MORE_GAMES: 13 };

/**
 * Plays until there are no more games, and exits.
 * @param {Choose} choose Gives the index of an option, or a promise of it.
 */
async function play(choose) {
  const first = firstToken ? { token: firstToken } : { queue: {}, ticket: randomUUID() };
  /** @type {Map<number, Join>} */
  const places = new Map([[0, first]]);
  while (lastingToken && places.size < GAMES_AT_ONCE) {
    places.set(places.size, { token: lastingToken });
  }
  for (let triesLeft = 5; ; triesLeft--) {
    const connection = new Connection(choose, places);
    try {
      await connection.run();
      process.exit(0);
    } catch (error) {
      const status = statusOf(error);
      console.error(status ? String(error) : error);
      if (connection.wasAnswered) triesLeft = 60;
      if (status !== grpc.status.UNAVAILABLE || !triesLeft) process.exit(1);
    }
    connection.close();
    await timers.setTimeout(1000);
  }
}

/** One stream. The same Joins find the same seats again, so reconnecting is only starting over. */
class Connection {
  wasAnswered = false;
  /** @type {Command[]} */
  unsent = [];
  /** @type {Map<number, Seat>} By handle. */
  seats = new Map();

  /** @param {Choose} choose @param {Map<number, Join>} places What each handle in use joins. */
  constructor(choose, places) {
    this.choose = choose;
    this.places = places;
    this.metadata = new grpc.Metadata();
    if (key) this.metadata.set("authorization", `Bearer ${key}`);
    const credentials = grpc.credentials.createInsecure();
    this.client = new grpc.Client(address, credentials, { "grpc.enable_http_proxy": 0 });
    this.stream = this.client.makeBidiStreamRequest(
      "/spellstack.v1.PlayService/Play",
      codec("PlayRequest").encode,
      codec("PlayResponse").decode,
      this.metadata,
    );
  }

  /** Takes one question at a time, so that no game's thinking is charged to another. */
  async run() {
    for (const [handle, place] of this.places) this.join(handle, place);
    this.send();
    for await (const { notices } of this.stream) {
      this.wasAnswered = true;
      let sendAt = performance.now() + BATCH_MILLISECONDS;
      for (const notice of notices) {
        await this.receive(notice);
        if (performance.now() > sendAt) {
          this.send();
          await timers.setImmediate(); // Node writes only when we pause.
          sendAt = performance.now() + BATCH_MILLISECONDS;
        }
      }
      if (!this.places.size) return;
      this.send();
    }
    throw new Error("the server ended the stream");
  }

  close() {
    this.stream.on("error", () => {}).cancel();
    this.client.close();
  }

  send() {
    if (this.unsent.length) this.stream.write({ commands: this.unsent.splice(0) });
  }

  /** @param {number} handle @param {Join} place */
  join(handle, place) {
    this.places.set(handle, place);
    this.unsent.push({ handle, join: { ...place, name: "node", deltas: true } });
  }

  /** @param {Notice} notice */
  async receive({ handle, joined, update, refusal }) {
    const seat = this.seats.get(handle);
    if (joined) {
      this.seats.set(handle, new Seat(joined));
    } else if (update?.view.length && !update.question) {
      this.finish(handle, update.view); // Only the last view comes without a question.
    } else if (update && seat) {
      seat.note(update);
      if (update.question) await this.answer(handle, seat, update.question);
    } else if (refusal?.reason === REFUSAL.NO_MORE_GAMES) {
      this.places.delete(handle);
    } else if (refusal && ![REFUSAL.NO_GAME, REFUSAL.STALE].includes(refusal.reason)) {
      console.error(refusal.message);
      process.exit(1);
    }
  }

  /** @param {number} handle @param {Uint8Array} view */
  finish(handle, view) {
    // Whoever gives us a token reports the result too.
    if (!firstToken) console.log(`Game over: ${codec("View").decode(view).outcome?.detail}`);
    this.seats.delete(handle);
    if (lastingToken) this.join(handle, { token: lastingToken });
    else this.places.delete(handle);
  }

  /** @param {number} handle @param {Seat} seat @param {WireQuestion} question */
  async answer(handle, seat, { number, options }) {
    /** @type {Note | undefined} */
    let note;
    /** @type {Question} */
    const question = {
      number,
      options,
      seat: seat.number,
      get view() {
        return seat.view();
      },
      get events() {
        return seat.events();
      },
      get cards() {
        return seat.cards();
      },
      note: (text, values) => {
        note = addToNote(note, text, values);
      },
      simulate: (lines) => this.simulate(seat.token, number, lines),
    };
    const start = performance.now();
    try {
      const option = await this.choose(question);
      const microseconds = Math.ceil((performance.now() - start) * 1000);
      this.unsent.push({ handle, answer: { question: number, option, microseconds, note } });
      if (note) this.send(); // A batch of long notes could pass the limit on a request.
      seat.forgetEvents();
    } catch (error) {
      // A search gets that status if its question has closed meanwhile, which does no harm.
      if (statusOf(error) !== grpc.status.FAILED_PRECONDITION) throw error;
    }
  }

  /**
   * Gives an end for every line, in as many calls as the server's budget makes necessary.
   * @param {string} token @param {number} question @param {Line[]} lines
   */
  async simulate(token, question, lines) {
    /** @type {LineEnd[]} */
    const ends = [];
    while (ends.length < lines.length) {
      /** @type {LineEnd[]} */
      const more = await new Promise((resolve, reject) => {
        this.client.makeUnaryRequest(
          "/spellstack.v1.SearchService/Simulate",
          codec("SimulateRequest").encode,
          codec("SimulateResponse").decode,
          { token, question, lines: lines.slice(ends.length) },
          this.metadata,
          (error, reply) => (reply ? resolve(reply.ends) : reject(error)),
        );
      });
      if (!more.length) throw new Error("one line takes more than the server's budget");
      ends.push(...more);
    }
    return ends;
  }
}

/** @param {unknown} error */
function statusOf(error) {
  const code = /** @type {{ code?: unknown } | undefined} */ (error)?.code;
  return typeof code === "number" ? code : undefined;
}

module.exports = { play };

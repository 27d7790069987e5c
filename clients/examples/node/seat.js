// What a client keeps of one seat in one game.
const { codec } = require("./messages");

/** @import { Card, Joined, Update, View } from "./types" */

const views = codec("View");
const events = codec("Event");
const MOST_UNREAD_VIEWS = 1000; // Or a very long game would fill the memory.

class Seat {
  /** @type {View | undefined} */
  #view;
  /** @type {Uint8Array[]} */
  #unreadViews = [];
  /** @type {Uint8Array[]} */
  #events = [];
  /** @type {Map<string, Card> | undefined} */
  #cards;
  #printed;

  /** @param {Joined} joined */
  constructor({ seat, token, cards }) {
    this.#printed = cards;
    this.number = seat ?? 0;
    this.token = token;
  }

  /** @param {Update} update */
  note(update) {
    if (this.#unreadViews.length > MOST_UNREAD_VIEWS) this.view();
    if (update.view.length) this.#unreadViews.push(update.view);
    this.#events.push(...update.events);
  }

  forgetEvents() {
    this.#events = [];
  }

  cards() {
    this.#cards ??= new Map(
      this.#printed.map((card) => [
        card.id,
        Object.assign(card, { abilities: JSON.parse(card.abilitiesJson || "[]") }),
      ]),
    );
    return this.#cards;
  }

  events() {
    return this.#events.map(events.decode);
  }

  /** Each view that comes has only the zones that changed, and the board only if that did. */
  view() {
    for (const bytes of this.#unreadViews.splice(0)) {
      const view = views.decode(bytes);
      if (this.#view) {
        view.board ??= this.#view.board;
        view.zones = this.#view.zones.map(
          (old) => view.zones.find((z) => z.name === old.name && z.seat === old.seat) ?? old,
        );
      }
      this.#view = view;
    }
    return /** @type {View} */ (this.#view);
  }
}

module.exports = { Seat };

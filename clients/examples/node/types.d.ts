// Types for `npm run lint`, which first writes generated/ from the .proto files.
import type { CardInfo__Output as CardInfo } from "./generated/spellstack/v1/CardInfo";
import type { Command } from "./generated/spellstack/v1/Command";
import type { Event__Output as Event } from "./generated/spellstack/v1/Event";
import type { Join } from "./generated/spellstack/v1/Join";
import type { Joined__Output as Joined } from "./generated/spellstack/v1/Joined";
import type { Line } from "./generated/spellstack/v1/Line";
import type { LineEnd__Output as LineEnd } from "./generated/spellstack/v1/LineEnd";
import type { Note } from "./generated/spellstack/v1/Note";
import type { Notice__Output } from "./generated/spellstack/v1/Notice";
import type { Option__Output as Option } from "./generated/spellstack/v1/Option";
import type { Question__Output as WireQuestion } from "./generated/spellstack/v1/Question";
import type { SimulateRequest } from "./generated/spellstack/v1/SimulateRequest";
import type { Update__Output } from "./generated/spellstack/v1/Update";
import type { View__Output as View } from "./generated/spellstack/v1/View";

export type { Command, Join, Joined, Line, LineEnd, Note, Option, View, WireQuestion };

/** An object of the card language: docs/reference/card-language.md has its other keys. */
export type Part = { [key: string]: unknown };
/** An entry of a card's `abilitiesJson`, which docs/reference/sdk.md describes. */
export type Ability = Part & { type: string; id?: string; keyword?: string; effects?: Effect[] };
export type Effect = Part & { do: string };
export type Card = CardInfo & { abilities: Ability[] };

/** `view`, `events` and `cards` are decoded as you read them, which must be before you answer. */
export interface Question {
  number: number;
  options: Option[];
  seat: number;
  readonly view: View;
  /** What has happened since your last question. */
  readonly events: Event[];
  /** What is printed on each card, by id. */
  readonly cards: Map<string, Card>;
  /** Keeps your reasoning in the replay, beside your answer. Several calls add up. */
  note: (text: string, values?: NoteValues) => void;
  /** Plays lines in samples of the game, and gives an end for each. One call at a time. */
  simulate: (lines: Line[]) => Promise<LineEnd[]>;
}

/** By name: a single number, or one for each option. */
export type NoteValues = Record<string, number | (number | null)[]>;

export type Choose = (question: Question) => number | Promise<number>;

/** As messages.js decodes it. An absent view is empty. */
export type Update = Omit<Update__Output, "view" | "events"> & {
  view: Uint8Array;
  events: Uint8Array[];
};
export type Notice = Omit<Notice__Output, "update"> & { update?: Update };

export interface Messages {
  Event: Event;
  PlayRequest: { commands: Command[] };
  PlayResponse: { notices: Notice[] };
  SimulateRequest: SimulateRequest;
  SimulateResponse: { ends: LineEnd[] };
  View: View;
}

export interface Codec<Message> {
  encode: (message: Message) => Buffer;
  decode: (bytes: Uint8Array) => Message;
}

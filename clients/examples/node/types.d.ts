// Types for `npm run lint`, which first writes generated/ from the .proto files.
import type { GrpcObject } from "@grpc/grpc-js";
import type { ProtoGrpcType as PlayProto } from "./generated/play";
import type { ProtoGrpcType as SearchProto } from "./generated/search";
import type { Join } from "./generated/spellstack/v1/Join";
import type { Line } from "./generated/spellstack/v1/Line";
import type { LineEnd__Output as LineEnd } from "./generated/spellstack/v1/LineEnd";
import type { Notice__Output as Notice } from "./generated/spellstack/v1/Notice";
import type { Option__Output as Option } from "./generated/spellstack/v1/Option";
import type { View__Output as View } from "./generated/spellstack/v1/View";

export type { Line, LineEnd, Notice, Option };
export type Services = GrpcObject & PlayProto & SearchProto;

export interface Question {
  number: number;
  options: Option[];
  view: View;
  /** Plays lines in samples of the game, and gives an end for each. One call at a time. */
  simulate: (lines: Line[]) => Promise<LineEnd[]>;
}

export type Choose = (question: Question) => number | Promise<number>;

/** All that is kept of one game, from one connection to the next. */
export interface Game {
  choose: Choose;
  join: Join;
  token: string;
  thinking: Promise<void>;
}

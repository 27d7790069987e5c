// Encodes and decodes the protocol's messages, from the .proto files alone.
// An `optional` field that is absent is read as null.
const path = require("node:path");
const protobuf = require("protobufjs");

/** @import { Codec, Messages } from "./types" */

Object.assign(protobuf.util, { Long: null }); // So 64-bit fields are read as plain numbers.
protobuf.configure();

const root = new protobuf.Root();
/** @type {(importer: string, file: string) => string} */
root.resolvePath = (_, file) => path.join(__dirname, "../../../proto", file);
root.loadSync(["spellstack/v1/play.proto", "spellstack/v1/search.proto"]);

// Views and events are most of what comes, so they stay as bytes until a bot looks at them.
const update = root.lookupType("Update");
for (const field of [update.fields.view, update.fields.events]) {
  const rule = field.repeated ? "repeated" : undefined;
  update.remove(field).add(new protobuf.Field(field.name, field.id, "bytes", rule));
}
root.resolveAll();

/**
 * @template {keyof Messages} Name
 * @param {Name} name
 * @returns {Codec<Messages[Name]>}
 */
function codec(name) {
  const type = root.lookupType(name);
  return {
    encode: (message) => /** @type {Buffer} */ (type.encode(message).finish()),
    decode: (bytes) => /** @type {Messages[Name]} */ (/** @type {unknown} */ (type.decode(bytes))),
  };
}

module.exports = { codec };

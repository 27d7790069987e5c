"""Changes one thing in a saved position, using only names that its game has.

So unlike most of `mutating`'s changes, these get as far as the checks of the position itself.
"""

import copy

from spellstack.game import config_of
from spellstack.kernel.serializer import END, SEEN, Serializer

AMOUNTS = [-(10**9), -2, -1, 0, 0, 1, 1, 2, 3, 5, 7, 9, 50, 1_000, 10**9]


class Forger:
    def __init__(self, game, position, chance):
        self.config, self.position, self.chance = config_of(game), position, chance
        self.codec = Serializer(self.config)
        self.rules = self.config.rules
        self.objects = position["objects"]

    def forge(self):
        ways = [self.an_object] * 4 + [self.a_frame] * 4 + [self.a_value, self.the_turn]
        ways += [self.an_alteration] * 8 * self.config.alters
        self.chance.choice([*ways, self.a_list])()

    # Parts

    def pick(self, among):
        return self.chance.choice([*among])

    def some_object(self):
        """By pile first, or the decks would get nearly all."""
        piles = {}
        for obj in self.objects:
            piles.setdefault(obj["ref"].partition("#")[0], []).append(obj)
        return self.pick(self.pick([*piles.values(), *[piles.get("play", self.objects)] * 4]))

    def seat(self):
        return self.pick(["", *self.codec.seats])

    def thing(self):
        gone = f"{self.pick(self.codec.piles)}#1"
        return self.pick([self.seat(), gone, self.some_object()["ref"], self.some_object()["ref"]])

    def amount(self):
        return self.pick(AMOUNTS)

    def frames(self):
        position = self.position
        holders = [*self.objects, *position.get("departed", [])]
        kinds = [position.get("frames", [])] * 3 + [position.get("waiting", [])]
        kinds += [[obj["frame"] for obj in holders if "frame" in obj]]
        kinds += [[obj["frame"] for obj in self.objects[:3] if "frame" in obj]]
        kinds += [[hook["frame"] for hook in position.get("hooks", [])]]
        kinds += [
            [each["frame"] for part in self.alterations() for each in part.get("effects", [])]
        ]
        kinds += [[frame["terms"] for frame in position.get("frames", []) if "terms" in frame]]
        return [kind for kind in kinds if kind]

    def alterations(self):
        found = [obj["altered"] for obj in self.objects if "altered" in obj]
        return found + [part["under"]["altered"] for part in found if "under" in part]

    def programs(self, card):
        return self.config.cards[card].programs if card else self.rules.programs

    # Changes

    def an_object(self):
        obj, way = self.some_object(), self.chance.randrange(12)
        if way < 2:
            self.objects.remove(obj)
        elif way < 4:
            if way == 2:
                self.objects.remove(obj)
            self.position["serials"] += 1
            pile = self.pick(["play", self.pick(self.codec.piles)])
            self.objects.append(copy.deepcopy(obj) | {"ref": f"{pile}#{self.position['serials']}"})
        elif way < 6:
            obj["card"] = self.pick(self.config.cards)
        else:
            changes = {
                "owner": self.seat(),
                "controller": self.seat(),
                "home": self.pick(self.codec.piles),
                "host": self.pick([self.thing(), obj["ref"]]),
                "place": self.pick([None, self.amount(), self.some_object().get("place")]),
                "flags": [self.pick(self.codec.flags)],
                "known_to": [self.pick(self.codec.observers)],
                "damage": self.amount(),
                "counters": dict.fromkeys(obj.get("counters", ["charge"]), self.amount()),
                "last_stats": {self.pick(self.codec.stats): self.amount()},
            }
            obj.update([self.pick(changes.items())])

    def a_frame(self):
        if not (kinds := self.frames()):
            return self.an_object()
        frame, way = self.pick(self.pick(kinds)), self.chance.randrange(9)
        program = self.programs(frame["card"])[frame["program"]]
        if way == 0 and self.programs(frame["card"]):
            program = self.pick(self.programs(frame["card"]).values())
            frame["program"] = program.path
        if way < 2:
            frame["at"] = self.pick([END, *[op.path for op in program.ops]])
        elif way == 2:
            frame.pop(self.pick(["event", "things", "numbers"]), None)
        elif way == 3:
            frame["controller"] = self.seat()
        elif way == 4:
            frame[self.pick(["source", "item"])] = self.thing()
        elif way == 5:
            changes = {key: self.thing() for key in ("subject", "source", "target")}
            changes |= {"kind": self.pick(self.rules.events), "seat": self.seat()}
            changes |= {"amount": self.amount(), "details": self.pick([[], [self.amount()]])}
            event = frame.setdefault("event", {"kind": changes["kind"]})
            event.update([self.pick(changes.items())])
        elif program.locals.names:
            name, kind = self.pick(zip(program.locals.names, program.locals.kinds, strict=True))
            key, make = ("things", self.thing) if kind else ("numbers", self.amount)
            frame.setdefault(key, {})[name] = [make() for _ in range(self.pick([0, 1, 1, 2]))]
        return None

    def an_alteration(self):
        obj, way = self.some_object(), self.chance.randrange(6)
        frame = copy.deepcopy(self.pick(self.pick(self.frames() or [[None]])))
        altered = self.pick(self.alterations() or [{}])
        if way == 0:
            obj["altered"] = copy.deepcopy(altered) or {"printed": obj["card"]}
        elif way == 1 and frame:
            self.pick(self.pick(self.frames()))["terms"] = frame
        elif way == 2:
            event = {"kind": self.pick(self.rules.events), "subject": self.thing()}
            changes = {
                "history": [[self.position["turn"], event]],
                "entering": [self.thing()],
                "suppressed": [self.amount()],
                "counters": {f"{self.seat()}.poison": self.amount()},
            }
            self.position.update([self.pick(changes.items())])
        else:
            seen, stats = self.pick(SEEN), [self.pick(self.codec.stats)]
            changes = {
                "printed": self.pick(self.config.cards),
                "face": self.pick(["", *self.config.cards]),
                "told": [self.pick(self.codec.observers)],
                "under": copy.deepcopy(obj),
                "effects": [{"frame": frame, "stamp": 0, "seen": seen}],
                "open_counters": {"charge": self.amount()},
                "lost_at": self.amount(),
                "traits": {"types": self.amount(), "stats": stats, "subtypes": [], "keywords": []},
            }
            altered.update([self.pick(changes.items())])

    def a_value(self):
        self.pick(self.position["values"])[self.pick(self.rules.values).name] = self.amount()

    def the_turn(self):
        seat = self.seat()
        changes = [{"step": self.pick(self.rules.steps).name}, {"active": seat}, {"asked": seat}]
        changes += [{"priority": seat, "first_to_pass": seat}, {"out": [seat]}, {"outcome": None}]
        changes += [{"suspects": [self.thing()]}, {"turn": self.amount()}]
        self.position.update(self.pick(changes))

    def a_list(self):
        position, way = self.position, self.chance.randrange(4)
        if way == 0 and position.get("layout"):
            position["layout"][self.chance.randrange(len(position["layout"]))] = self.amount()
        elif way == 1 and position.get("hooks"):
            self.pick(position["hooks"])["holder"] = self.thing()
        elif way == 2 and (kinds := self.frames()):
            into = position.setdefault(self.pick(["frames", "waiting"]), [])
            into.insert(self.chance.randint(0, len(into)), self.pick(self.pick(kinds)))
        elif entries := position.get(self.pick(["frames", "hooks", "departed", "resolved"])):
            entries.remove(self.pick(entries))

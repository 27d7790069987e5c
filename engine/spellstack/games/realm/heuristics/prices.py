"""The numbers behind the Realm's appeals, in the units of `worth`."""

from mypy_extensions import i64

from spellstack.ai.weights import Features, FittedJudge


class Prices(FittedJudge):
    def __init__(self, features: Features) -> None:
        super().__init__(features)
        # The worth of each
        self.turn: i64 = 220
        self.main_stat: i64 = 280  # point of the higher of Strength and Craft,
        self.other_stat: i64 = 90  # point of the lower,
        self.fight_point: i64 = 60  # point of Strength in fights,
        self.spare_life: i64 = 40  # life, beside what it does to keep death away,
        self.coin: i64 = 60
        self.trinket: i64 = 50  # and spell, object or follower.

        self.talisman: i64 = 1_200
        self.ready_talisman: i64 = 100  # More, for each point of growth.
        self.quest: i64 = 45  # In percent of a Talisman.
        self.attuning: i64 = 450  # Beside the way to a shrine, which it saves.
        self.victory: i64 = 2_200  # One that is left to the dice.

        # The appeal of a draw, for the cards that are not enemies: in percent of a point of the
        # higher stat, and of a Talisman.
        self.wimpy_luck: i64 = 25
        self.tough_luck: i64 = 55
        self.wimpy_find: i64 = 3
        self.tough_find: i64 = 8
        self.bounty: i64 = 10  # Percent of that point, for each of a beaten enemy's might.
        self.discovery: i64 = 80  # Revealing a counter that may be a goal.

        # The cost of each step that is left of the quest:
        self.idle_step: i64 = 6  # with no Talisman,
        self.step: i64 = 20  # with one,
        self.ready_step: i64 = 6  # and more for each point that the higher stat has gained.
        self.landing: i64 = 220  # That of the turns that it takes to end a move in one clearing,
        self.visit: i64 = 170  # and anywhere in one hex.
        self.danger: i64 = 12  # The chance in percent that a rival nearby can attack.

        self.tuned = ["turn", "main_stat", "other_stat", "fight_point", "spare_life", "coin"]
        self.tuned += ["trinket", "talisman", "quest", "attuning", "victory", "wimpy_luck"]
        self.tuned += ["tough_luck", "bounty", "discovery", "idle_step", "step", "ready_step"]
        self.tuned += ["landing", "visit", "ready_talisman", "danger"]

"""Puts a state's questions to bots, with no server between them."""

import math
from random import Random

from support.direct_play import question_at

PING = {"do": "damage", "on": "opponent", "amount": 1}


class Seat:
    def __init__(self, choose):
        self.choose = choose
        self.random = Random(0)
        self.memory = {}

    def question(self, state, seconds=math.inf):
        return question_at(state, None, self.random, self.memory, seconds)

    def move(self, state):
        question = self.question(state)
        choice = self.choose(question)
        state.apply(state.options()[question.options.index(choice)])
        return choice.text


def play(state, *bots, until=math.inf):
    """The choices that are made, up to the end or the start of a turn."""
    seats = [Seat(bot) for bot in bots]
    choices = []
    while not state.over and state.turn < until:
        choices.append(seats[state.seat].move(state))
    return choices


def passive(question):
    return question.options[0]


def machine(*effects):
    """An artifact whose ability is free, and has no limit."""
    abilities = [{"effects": effects}]
    return {"id": "machine", "name": "Machine", "type": "artifact", "abilities": abilities}


def spell(*effects, **more):
    return {"id": "trick", "name": "Trick", "type": "spell", "effects": effects, **more}

"""Turns the text of rules into Python expressions, by the manual's table of operators."""

import re

TOKEN = re.compile(r"\d+|\w+|\.\.|\*\*|//|<<|>>|[=!<>]=|\S")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in")
LEVELS = [
    {"implies": "(not {} or bool({}))"},
    {"or": "({} or {})"},
    {"and": "({} and {})"},
    "not",
    "comparison",
    {"..": "between({}, {})"},
    {"|": "({} | {})"},
    {"xor": "({} ^ {})"},
    {"&": "({} & {})"},
    {"<<": "({} << {})", ">>": "({} >> {})"},
    {"+": "plus({}, {})", "-": "({} - {})"},
    {"*": "({} * {})", "//": "({} // {})", "%": "({} % {})", "mod": "({} % {})"},
]


class Line:
    """The tokens of one line. `games` are the names that stand for games."""

    def __init__(self, text, games):
        self.tokens = TOKEN.findall(text.replace(" not in ", " not_in "))
        self.tokens = [token.replace("not_in", "not in") for token in self.tokens]
        self.games = games

    def eat(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def take(self, wanted=None):
        token = self.tokens.pop(0)
        assert wanted in (None, token), f"{token} in place of {wanted}"
        return token

    def expression(self):
        value, before = self.operators(), list(self.tokens)
        if self.eat("if"):
            condition = self.operators()
            if self.eat("else"):
                return f"({value} if {condition} else {self.expression()})"
            self.tokens = before
        return value

    def operators(self, level=0):
        if level == len(LEVELS):
            return self.power()
        if LEVELS[level] == "not":
            return (
                f"(not {self.operators(level)})" if self.eat("not") else self.operators(level + 1)
            )
        value = self.operators(level + 1)
        if LEVELS[level] == "comparison":
            while sign := self.eat(*COMPARISONS):
                value += f" {sign} {self.operators(level + 1)}"
            return f"({value})"
        while sign := self.eat(*LEVELS[level]):
            value = LEVELS[level][sign].format(value, self.operators(level + 1))
        return value

    def power(self):
        if self.eat("-"):
            return f"(-{self.power()})"
        value = self.atom()
        while self.eat("["):
            value = f"ordered({value})[{self.expression()}]"
            self.take("]")
        return f"({value} ** {self.power()})" if self.eat("**", "^") else value

    def atom(self):
        token = self.take()
        if token == "(":
            return f"({self.items(')')})"
        if token in "[{":
            items = self.items("]" if token == "[" else "}")
            return f"tuple([{items}])" if token == "[" else f"members([{items}])"
        if not self.eat("("):
            return token
        first = self.tokens[0]
        items = self.items(")")
        name = "side_by_side" if token == "sum" and first in self.games else token
        return f"{name}({items})"

    def items(self, close):
        items = []
        while not self.eat(close):
            items.append(self.expression() + self.phrases())
            self.eat(",")
        return ", ".join(items)

    def phrases(self):
        """Any number of `for`, `if` and `let`, as the clauses of a comprehension."""
        clauses = ""
        while word := self.eat("for", "if", "let"):
            if word == "if":
                clauses += f" if {self.operators()}"
                continue
            names = f"({self.items(')')})" if self.eat("(") else self.take()
            self.take("in" if word == "for" else "=")
            value = self.operators()
            clauses += f" for {names} in " + (
                f"ordered({value})" if word == "for" else f"[{value}]"
            )
        return clauses


def statements(lines, games, outer=""):
    """Each statement among indented lines, as its first word, its option, its mark and the clauses
    that lead to it."""
    while lines:
        depth = len(lines[0]) - len(lines[0].lstrip())
        end = next((i for i, line in enumerate(lines) if i and line[depth] != " "), len(lines))
        line, block, lines = Line(lines[0], games), lines[1:end], lines[end:]
        if line.tokens[0] == "let":
            outer += line.phrases()
        elif line.tokens[0] in ("for", "if", "else"):
            if not line.eat("else"):
                opened = line.phrases()
            else:
                opened = f" if not {opened.removeprefix(' if ')}"
            yield from statements(block, games, outer + opened)
        else:
            word = line.take()
            option = line.expression() if word in ("move", "require", "forbid") else "True"
            mark = line.eat("again", "entailing")
            yield word, option, mark, outer + line.phrases()
            assert not line.tokens, line.tokens

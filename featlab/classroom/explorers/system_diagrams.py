"""Still diagrams of a rule-based system (lesson 12) and of a layered network (lesson 13)."""

from itertools import product

import numpy as np

from featlab.classroom.drawing import Panel, Picture, colors

_DATA, _RULES = "#cfe6f5", "#fbe5b6"


def _block(panel: Panel, x: float, y: float, fill: str, heading: str, *lines: str) -> None:
    panel.polygons([(x, y) + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (1.45, 0.8)], fill)
    top = y + 0.21 * len(lines)
    panel.text(x, top, heading, size=20, bold=True)
    for row, line in enumerate(lines, 1):
        panel.text(x, top - 0.42 * row, line, size=18)


def rule_system() -> Picture:
    """The three sets of rules, the engine, and the two databases."""
    picture = Picture(1, 380)
    panel = picture.panels[0]
    rule_sets = {
        "Strategy rules": "Which area next?",
        "Focus-of-attention rules": "Which region next?",
        "Knowledge rules": "What to do with it?",
    }
    for x, (name, question) in zip((-4, 0, 4), rule_sets.items(), strict=True):
        _block(panel, x, 4, _RULES, name, question)
        panel.arrow((x, 3.2), (x / 4, 2.3))
    _block(panel, -4, 1.5, _DATA, "Input database", "regions: size, mean,", "shared borders")
    _block(panel, 0, 1.5, colors.PALE, "Inference engine", "match, choose, fire")
    _block(panel, 4, 1.5, _DATA, "Output database", "merges, focus, and", "analysed regions")
    for x, word in ((-2, "facts"), (2, "actions")):
        panel.arrow((x - 0.55, 1.5), (x + 0.55, 1.5), colors.BLUE)
        panel.text(x, 1.8, word, colors.BLUE, size=18)
    panel.line([4, 4, -4, -4], [0.7, 0, 0, 0.3], colors.BLUE, width=2)
    panel.arrow((-4, 0.2), (-4, 0.7), colors.BLUE)
    panel.text(0, 0.28, "each action changes the facts", colors.BLUE, size=18)
    title = "A rule-based system: an engine applies three sets of rules to two databases"
    panel.axes(title, xlim=(-5.6, 5.6), ylim=(-0.2, 5), boxed=False)
    return picture


def network_diagram() -> Picture:
    """Two inputs, three hidden neurons and two outputs, with the paths through hidden neuron j."""
    picture = Picture(2, 380)
    inputs, hidden, outputs = [0.8j, -0.8j], [2.2 + 1.4j, 2.2, 2.2 - 1.4j], [4.4 + 0.8j, 4.4 - 0.8j]
    middle = hidden[1]

    def draw(panel: Panel, title: str, names: str, formula: str) -> None:
        ends = np.array([*product(inputs, hidden), *product(hidden, outputs)])
        panel.segments(np.stack([ends.real, ends.imag], -1), colors.PALE)
        for neuron, name in zip([*inputs, *hidden, *outputs], names.split(","), strict=True):
            rim = neuron + 0.36 * np.exp(1j * np.linspace(0, 2 * np.pi, 40))
            panel.polygons([np.column_stack([rim.real, rim.imag])], _RULES if name else _DATA)
            panel.text(neuron.real, neuron.imag, name or " ", size=21)
        for x, layer in ((0, "input"), (2.2, "hidden: tanh"), (4.4, "output: softmax")):
            panel.text(x, 2.05, layer, colors.GREY, size=17)
        panel.text(2.2, -2.2, formula, size=20)
        panel.axes(title, xlim=(-0.8, 5.5), ylim=(-2.5, 2.3), equal=True, boxed=False)

    def path(panel: Panel, start: complex, end: complex, weight: str, color: str) -> None:
        gap = 0.38 * (end - start) / abs(end - start)
        tail, head, label = start + gap, end - gap, (start + end) / 2
        panel.arrow((tail.real, tail.imag), (head.real, head.imag), color, width=3)
        panel.text(label.real, label.imag, weight, color, size=19, backing=colors.WHITE)

    forward, backward = picture.panels
    draw(forward, "Forward pass: signals", "x₁,x₂,,hⱼ,,p₁,p₂", "hⱼ = tanh(wⱼ₁ x₁ + wⱼ₂ x₂ + wⱼ₀)")
    draw(backward, "Backward pass: errors", ",,,δⱼ,,δ₁,δ₂", "δⱼ = (1 − hⱼ²)(w₁ⱼ δ₁ + w₂ⱼ δ₂)")
    for index, source, target in zip("₁₂", inputs, outputs, strict=True):
        path(forward, source, middle, f"wⱼ{index}", colors.BLUE)
        path(forward, middle, target, f"w{index}ⱼ", colors.BLUE)
        path(backward, target, middle, f"w{index}ⱼ", colors.RED)
    return picture

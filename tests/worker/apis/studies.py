"""Small citation studies on a simulated clock."""

from answer_evidence.demo.apis.script import Answer
from tests.studies import evidence, view, write_study

SOURCED = Answer("It costs $8.[1]", ["https://a.example/fees"])
OPENAI = '{name = "openai-api", model = "model-1", price = 0.01}'
ANSWERLINE = '{name = "answerline", model = "chatgpt", price = 0.01}'


def citation_study(folder, engines=OPENAI, prompts=2, collection="", citations="runs = 1", top=""):
    settings = f"""
        template = "citations"
        simulated_clock = 2030-01-14T09:00:00Z
        engines = [{engines}]
        {top}
        questions.shuffle = false
        [collection]
        block_size = 500
        {collection}
        [citations]
        draws = 20
        {citations}
    """
    return write_study(folder, settings, [f"prompt {number}" for number in range(1, prompts + 1)])


def run(folder, *options, code=0):
    return evidence("run", "--study", folder, *options, code=code)


def statuses(folder):
    return list(view(folder, "attempts")["status"])

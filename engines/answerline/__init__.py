"""AnswerLine, which asks the public interfaces for us and returns their answers as JSON."""

"""Lists an answer's figures with the study's model (§6). The rules' list is already stored beside it."""

from db import answers, jobs
from nlp.model.client import ModelFailed
from nlp.model.extractor import extract_with_model
from worker.model import model_of
from worker.work import Work


def run(work: Work) -> None:
    """The subject is an answer. While the model is absent the job waits: the rules never take its place."""
    with work.reading() as session:
        if answers.measured_extraction(session, work.subject_id):
            return
        answer = answers.load_answer(session, work.subject_id)
    model = model_of(work)
    try:
        figures, problem = extract_with_model(model, answer.parsed.segments), None
    except ModelFailed as failure:
        figures, problem = [], str(failure)
    instrument = model.instrument
    with work.writing() as session:
        answers.save_figures(session, answer.id, instrument, figures, measured=True, problem=problem)
        jobs.changed(session, "answer", answer.id)

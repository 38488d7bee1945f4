"""Views of the validation sample, of the model's calls, and of where the two extractors differ."""

from sqlalchemy import ColumnElement, and_, case, exists, func
from sqlalchemy.orm import aliased

from db.ordering import Bytewise
from db.tables.derived import Answer, Extraction, Figure, Labelling, Verdict
from db.tables.plan import Asking, Surface
from db.tables.raw import Attempt
from db.tables.readings import ModelCall, Reading, SampleItem
from db.views.cells import ANSWER_ID, CELL, from_records
from db.views.figures import FIGURE_ID
from db.views.view import Field, Query, View

_Drawn = aliased(Figure, name="drawn")
_Other = aliased(Extraction, name="other")
_Twin = aliased(Figure, name="twin")

_SAMPLED = (
    Field("item", SampleItem.name, "The figure's name in the blind packet."),
    ANSWER_ID,
    FIGURE_ID,
    Field("surface", Surface.name, "The surface that gave the answer."),
    Field("text", _Drawn.text, "The figure as the answer wrote it."),
    Field("drawn_as", case((SampleItem.found, "found"), else_="not_found"), "found or not_found, at the draw."),
    Field("outcome", Verdict.outcome, "Its outcome in this analysis. Empty if this analysis does not list it."),
    Field("support", Verdict.support, "The instrument's reading of a found figure."),
    Field("label", Labelling.label, "The classifier's label for a figure that was not found."),
)


def _sample(query: Query, analysis: ColumnElement[int]) -> Query:
    same_place = and_(Figure.segment == _Drawn.segment, Figure.start == _Drawn.start)
    return (
        query.select_from(SampleItem)
        .join(_Drawn, _Drawn.id == SampleItem.figure_id)
        .join(Attempt, Attempt.id == SampleItem.attempt_id)
        .join(Asking, Asking.id == Attempt.asking_id)
        .join(Surface, Surface.id == Asking.surface_id)
        .outerjoin(Answer, and_(Answer.attempt_id == Attempt.id, Answer.analysis_id == analysis))
        .outerjoin(Extraction, and_(Extraction.answer_id == Answer.id, Extraction.measured))
        .outerjoin(Figure, and_(Figure.extraction_id == Extraction.id, same_place))
        .outerjoin(Verdict, Verdict.figure_id == Figure.id)
        .outerjoin(Labelling, Labelling.figure_id == Figure.id)
        .order_by(SampleItem.position)
    )


SAMPLE = View("sample", "The figures of the validation sample, in the packet's order.", _SAMPLED, _sample)

READINGS = View(
    "readings",
    "Each reader's decision on each figure of the validation sample.",
    (
        *_SAMPLED,
        Field("reader", Reading.reader, "Who read it. A model's name includes its version."),
        Field("reader_kind", Reading.reader_kind, "person or model."),
        Field("reading", Reading.choice, "supports, weak or coincidental; or one of the classifier's five labels."),
        Field("citation", Reading.citation, "The citation on whose page the quote was confirmed."),
        Field("quote", Reading.quote, "The reader's quote, at most 200 characters."),
        Field("note", Reading.note, "The reader's remark.", published=False),
        Field("read_at", Reading.read_at, "When the readings were imported."),
    ),
    lambda query, analysis: (
        _sample(query, analysis).join(Reading, Reading.item == SampleItem.name).order_by(Bytewise(Reading.reader))
    ),
)


def _differences(query: Query, analysis: ColumnElement[int]) -> Query:
    overlaps = and_(
        _Twin.segment == Figure.segment,
        _Twin.start < Figure.start + func.length(Figure.text),
        Figure.start < _Twin.start + func.length(_Twin.text),
    )
    return (
        from_records(query, analysis)
        .join(Extraction, Extraction.answer_id == Answer.id)
        .join(_Other, and_(_Other.answer_id == Answer.id, _Other.id != Extraction.id, _Other.problem.is_(None)))
        .join(Figure, Figure.extraction_id == Extraction.id)
        .where(~exists().where(_Twin.extraction_id == _Other.id, overlaps))
        .order_by(Figure.segment, Extraction.measured, Figure.position)
    )


EXTRACTOR_DIFFERENCES = View(
    "extractor_differences",
    "Where a model is the instrument: the figures that only the model, or only the rules, listed.",
    (
        *CELL,
        Field("listed_by", case((Extraction.measured, "model"), else_="rules"), "model or rules."),
        Field("text", Figure.text, "The figure as it was listed."),
        Field("segment", Figure.segment, "The segment that holds it."),
        Field("start", Figure.start, "Where it begins in the segment. Empty for a figure in a changed form."),
        Field("sentence", Figure.sentence, "Its sentence."),
    ),
    _differences,
)

MODEL_CALLS = View(
    "model_calls",
    "Every call to a model, in order. Analyses share them.",
    (
        Field("called_at", ModelCall.called_at, "When the call ended."),
        Field("model", ModelCall.model, "The model's name on Ollama."),
        Field("digest", ModelCall.digest, "The digest of the model that replied."),
        Field("request_sha256", ModelCall.request_sha256, "The hash of the request, which is stored under it."),
        Field("try_no", ModelCall.try_no, "1, or 2 for the one repeat."),
        Field("status", ModelCall.status, "The HTTP status. Empty if nothing came back."),
        Field("reply", ModelCall.reply, "The reply, unchanged. It can hold page text.", published=False),
    ),
    lambda query, _: query.select_from(ModelCall).order_by(ModelCall.id),
)

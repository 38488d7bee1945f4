"""Short ways to say what a parser made of a capture."""


def cited(answer):
    """Each segment's text, with the address of each page attached to it, or the site where there is none."""
    pages = [citation.url or citation.site for citation in answer.citations]
    return {segment.text: [pages[at] for at in segment.citations] for segment in answer.segments}


def flagged(answer):
    return [segment.text for segment in answer.segments if segment.flagged]

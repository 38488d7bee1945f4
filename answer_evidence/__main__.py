"""`python -m answer_evidence` is the `evidence` command. It is how a deposit's code is run without installing it."""

from answer_evidence.cli import main

if __name__ == "__main__":
    main()

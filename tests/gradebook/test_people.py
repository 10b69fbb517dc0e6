"""Handing a stand-in's rows over, under each database's own keys."""


def test_blind_work_takes_its_marks_to_a_student_who_has_an_extension(office):
    office.write(
        {"class.csv": "id,email\nsample,s@example.edu\n", "more.csv": "id,days\nsample,2\n"}
    )
    office.write({"inbox/Participant_7_assignsubmission_file/ps1.ipynb": office.answered()})
    lists = "--roster", "class.csv", "--extensions", "more.csv"
    office.autograder("collect", "ps1", "inbox", *lists, "--due", "2030-01-31 23:59")
    office.autograder("grade")
    office.mark("participant-7", "essay", 5)
    office.write({"sheet.csv": "Identifier,Email address\nParticipant 7,s@example.edu\n"})
    office.autograder("collect", "ps1", "--roster", "sheet.csv")
    assert office.exported() == {"sample": 12}
    with office.tables() as book:
        submission = book.find_submission("ps1", "sample")
        assert (submission.score, submission.extension.days) == (12, 2)

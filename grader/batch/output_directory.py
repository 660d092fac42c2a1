"""The names of the files in the output directory. The paths of its state are in store/."""

KEY_FILE_NAME = "answer.key"
RESULTS_FILE_NAME = "results.json"
GRADES_FILE_NAME = "grades.csv"
UPLOAD_FILE_NAME = "upload.csv"
REPORT_FILE_NAME = "report.html"
REVIEW_FILE_NAME = "review.html"
FEEDBACK_ARCHIVE_NAME = "feedback.zip"
COMPLETE_FEEDBACK_ARCHIVE_NAME = "feedback-all.zip"
FEEDBACK_DIRECTORY_NAME = "feedback"
CODE_DIRECTORY_NAME = "code"

# The instructor writes these.
OVERRIDES_FILE_NAME = "overrides.csv"
OVERRIDES_DIRECTORY_NAME = "overrides"

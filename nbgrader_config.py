from autograder.plugin import install

c = get_config()
install(c)

c.CourseDirectory.course_id = "data-science"
c.Execute.timeout = 30

c.Autograder.datasets = "solutions.datasets"
c.Autograder.libraries = ["pandas", "scipy", "seaborn"]
c.Autograder.groups = {
    "final_report": {
        "all_of": ["markov_game", "matmul", "cancer_pca"],
        "best_of": ["project_ode", "project_risk", "project_digits"],
    },
    "coursework": {"all_of": ["mice_maze", "eigenfaces"]},
}

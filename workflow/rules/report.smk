# Needs every branch that the config makes possible. Makes `report/`.

FROM_POSTS = dict(
    ingest=f"{RESULTS}/ingest",
    similarity=f"{RESULTS}/quality/similarity.csv",
    movers=f"{RESULTS}/movers/terms.csv",
    trail=f"{WORK}/snapshots.json",  # lets the explorer try any watch list
)


rule write_report:
    input:
        **(FROM_POSTS if settings.inputs else {}),
        warnings=WARNINGS,
        classifiers=[f"{RESULTS}/classifiers"] if plan.watch else [],
        atlases=ATLASES,
        phrases=PHRASE_MAPS,
        explorations=EXPLORATIONS,
        hotspots=HOTSPOTS,
        communities=COMMUNITIES,
    output:
        page=report(f"{RESULTS}/report/index.html", category="Report"),
        figures=report(
            directory(f"{RESULTS}/report/figures"), patterns=["{figure}.png"], category="Figures"
        ),
    log:
        f"{LOGS}/write_report.log",
    threads: 1
    resources:
        **budget(1500),
    params:
        **script(
            "write_report",
            results=RESULTS,
            limits=dict(
                min_history=settings.warnings.min_history, min_accounts=settings.min_accounts
            ),
            config=settings.model_dump(mode="json", exclude_unset=True),
        ),
    shell:
        RUN_SCRIPT

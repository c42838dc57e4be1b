# Needs every branch that the config makes possible. Makes `report/`.


rule write_report:
    input:
        ingest=f"{RESULTS}/ingest",
        similarity=f"{RESULTS}/quality/similarity.csv",
        classifiers=[f"{RESULTS}/classifiers"] if plan.watch else [],
        atlases=ATLASES,
        phrases=PHRASE_MAPS,
        explorations=EXPLORATIONS,
        hotspots=HOTSPOTS,
    output:
        page=f"{RESULTS}/report/index.html",
        figures=directory(f"{RESULTS}/report/figures"),
    log:
        f"{LOGS}/write_report.log",
    threads: 1
    resources:
        mem_mb=memory(1500),
    params:
        **script(
            "write_report",
            results=RESULTS,
            config=settings.model_dump(mode="json", exclude_unset=True),
        ),
    shell:
        RUN_SCRIPT

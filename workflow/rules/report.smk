# Needs every branch that the config makes possible. Makes `report/`.

FROM_POSTS = dict(
    ingest=INGEST,
    similarity=SIMILARITY,
    movers=MOVERS,
    snapshots=SNAPSHOTS,  # they let the explorer try any watch list
    posts=lambda: exports(),
)

WRITE = stage(
    "write_report",
    uses=" ".join(Settings.model_fields),
    values=dict(config=plan.given.model_dump(mode="json", exclude_unset=True)),
    folders=dict(figures=f"{RESULTS}/report/figures"),
)


rule write_report:
    input:
        **WRITE.inputs(
            **(FROM_POSTS if settings.inputs else {}),
            settings=LAST_SETTINGS,
            warnings=WARNINGS,
            classifiers=CLASSIFIERS,
            atlases=ATLASES,
            phrases=PHRASE_MAPS,
            explorations=EXPLORATIONS,
            hotspots=HOTSPOTS,
            communities=COMMUNITIES,
        ),
    output:
        page=report(f"{RESULTS}/{paths.REPORT}", category="Report"),
        findings=f"{RESULTS}/{paths.FINDINGS}",
        receipt=WRITE.receipt,
    log:
        WRITE.log,
    threads: 1
    resources:
        **budget(1500),
    params:
        command=WRITE.command,
    shell:
        RUN_SCRIPT

# Needs the posts, and any labels. Makes `relevance/{topic}/`.

RELEVANCE = f"{RESULTS}/relevance/{{topic}}"
EXPLORATIONS = [f"{RESULTS}/relevance/{topic.name}/exploration" for topic in settings.topics]
FILTER_KEYS = (
    "name keywords labels training relevant lexicons place_names keep_news filter to_label"
)
TIDYING = dict(stop_words=plan.stop_words, segment=settings.segment, seed=settings.seed)


def topic_posts(wildcards):
    return month_files(settings.topic(wildcards.topic))


def topic_settings(*keys):
    return lambda wildcards: plan.topic(wildcards.topic, {"start", "end", *keys})


rule relevance:
    input:
        needs("`topics`", EXPLORATIONS),


rule filter_topic:
    input:
        posts=topic_posts,
        generated=plan.generated,
    output:
        predictions=f"{RELEVANCE}/predictions.parquet",
        metrics=f"{RELEVANCE}/metrics.csv",
        class_metrics=f"{RELEVANCE}/class_metrics.csv",
        confusion=f"{RELEVANCE}/confusion.csv",
        summary=f"{RELEVANCE}/summary.json",
        # Snakemake would delete a plain output, and any labels typed into it, before the job.
        sheet=update(f"{RELEVANCE}/to_label.csv"),
    log:
        f"{LOGS}/filter_topic/{{topic}}.log",
    threads: 1
    resources:
        **budget(1500, 6),
    params:
        **script(
            "filter_topic",
            topic=topic_settings(*FILTER_KEYS.split()),
            results=RESULTS,
            **TIDYING,
        ),
    shell:
        RUN_SCRIPT


rule explore_topic:
    input:
        posts=topic_posts,
        predictions=f"{RELEVANCE}/predictions.parquet",
        summary=f"{RELEVANCE}/summary.json",
    output:
        exploration=directory(f"{RELEVANCE}/exploration"),
    log:
        f"{LOGS}/explore_topic/{{topic}}.log",
    threads: 1
    resources:
        **budget(1000, 2),
    params:
        **script(
            "explore_topic",
            topic=topic_settings("place_names", "themes"),
            min_accounts=settings.min_accounts,
            **TIDYING,
        ),
    shell:
        RUN_SCRIPT

# Needs the posts with points and a topic's predictions. Makes `hotspots/{topic}/`.

HOTSPOTS = [f"{RESULTS}/hotspots/{topic.name}" for topic in settings.topics if topic.area]


rule hotspots:
    input:
        needs("a topic with an `area`", HOTSPOTS),


rule map_hotspots:
    input:
        posts=topic_posts,
        predictions=f"{RELEVANCE}/predictions.parquet",
        summary=f"{RELEVANCE}/summary.json",
    output:
        maps=directory(f"{RESULTS}/hotspots/{{topic}}"),
    log:
        f"{LOGS}/map_hotspots/{{topic}}.log",
    threads: 1
    resources:
        **budget(1000, 3),
    params:
        **script(
            "map_hotspots",
            topic=topic_settings("name", "keywords", "hexagon_m", "band_m", "windows"),
            area=lambda wildcards: plan.area(settings.topic(wildcards.topic).area),
            min_accounts=settings.min_accounts,
        ),
    shell:
        RUN_SCRIPT

# The inputs and params of the release.

from disguise.release.approval import review


def approvals():
    try:
        standing, _ = review(rendered=False)
    except DisguiseError as error:
        stop(error)
    return [each.approval for each in standing if each.approval.session in SESSIONS]


def approved_results(wildcards):
    own = (paths.INDEX, paths.FACES, paths.VIDEO, paths.RENDER_TABLE, paths.AUDIT)
    measured = [evaluated.MEASUREMENTS, evaluated.EMBEDDINGS]
    files = []
    for approval in approvals():
        files += [str(approval.file(pattern)) for pattern in own]
        methods = list(dict.fromkeys([ORIGINAL, approval.method, *CONTROLS]))
        files += expand(measured, session=approval.session, method=methods)
    return files


def approved_sessions(wildcards):
    return [approval.session for approval in approvals()]

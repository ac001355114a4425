def discover(project, progress):
    return 0

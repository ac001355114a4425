def enqueue_due():
    pass

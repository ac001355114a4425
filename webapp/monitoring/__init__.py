"""What an operator watches: health, metrics, the request log and the jobs of all projects."""

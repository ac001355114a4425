"""How `up` starts the web server (`gunicorn ...`) and its workers (any other command)."""

import os
import signal
import sys
import threading

from webapp.cli import main
from webapp.supervisor import leave_with_parent

if __name__ == "__main__":
    # Ctrl-C goes to the supervisor alone, which then stops its children in order.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    if sys.argv[1] == "gunicorn":
        from gunicorn.app.wsgiapp import run

        del sys.argv[0]
        run()
    else:
        main()

"""How `up` starts the web server and the workers."""

import os
import signal
import threading

from webapp.cli import main
from webapp.supervisor import leave_with_parent

if __name__ == "__main__":
    # Ctrl-C goes to the supervisor alone, which then stops its children in order.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
    main()

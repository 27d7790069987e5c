import signal

# A shell starts a background job deaf to Ctrl-C, and the commands that we interrupt would be too.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

#!/bin/sh
# Leaves everything to /fault, which starts the binary at /stock.
# shellcheck source=/dev/null
. /fault

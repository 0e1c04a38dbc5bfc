package io.fabrictwin.emulator.cells.hosts;

/**
 * RoCE's own recovery. The receiver discards what is out of order and sends one NACK for each gap, and the sender starts
 * again from the gap. A loss that no NACK reveals waits for the timeout. A packet's sequence is its first byte's offset.
 */
final class GoBackNFlow extends Flow {
    private int rewinds;
    private boolean gapReported;
    private boolean timerRuns;

    GoBackNFlow(Id id, Nic nic, Listener listener) {
        super(id, nic, listener);
    }

    @Override
    Packet nextPacket() {
        Packet packet = super.nextPacket();
        nextSequence = packet.sequence + packet.bytes;
        packet.rewinds = rewinds;
        return packet;
    }

    @Override
    void arrived(Packet packet, long atPs) {
        boolean pastGap = packet.sequence > deliveredBytes;
        long newBytes = pastGap ? 0 : Math.max(0, packet.sequence + packet.bytes - deliveredBytes);
        nic.context.totals.lostBytes += packet.bytes - newBytes;
        if (pastGap && !gapReported) {
            gapReported = true;
            rewindAt(atPs + nic.hosts.limits.answerDelayPs(this), packet.rewinds);
        }
        if (pastGap) {
            lost(packet, atPs);
        } else {
            nic.hosts.recycle(packet);
        }
        if (newBytes > 0) {
            gapReported = false;
            deliver(newBytes, atPs);
        }
    }

    @Override
    void lost(Packet packet, long nowPs) {
        if (packet.rewinds == rewinds && !timerRuns) {
            timerRuns = true;
            rewindAt(Math.max(nowPs, packet.receivedPs + nic.hosts.limits.timeoutPs), rewinds);
        }
        nic.hosts.recycle(packet);
    }

    /** Does nothing if the sender goes back for another reason before then. */
    private void rewindAt(long duePs, int rewindsBefore) {
        nic.context.events.at(duePs, nowPs -> {
            if (rewinds == rewindsBefore) {
                rewinds++;
                timerRuns = false;
                long resentBytes = nextSequence - deliveredBytes;
                nextSequence = deliveredBytes;
                offer(resentBytes, nowPs);
            }
        });
    }
}

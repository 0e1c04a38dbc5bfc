package io.fabrictwin.emulator.cells.hosts;

/** A flow whose receiver keeps what is out of order, and whose sender resends only what was lost, before new data. */
abstract class SelectiveFlow extends Flow {
    final PacketQueue toResend = new PacketQueue();

    private static final int[] NONE = {};

    /** The sizes of the packets that wait behind a gap, in a ring by sequence. */
    private int[] earlyBytes = NONE;

    private long expected;

    SelectiveFlow(Id id, Nic nic, Listener listener) {
        super(id, nic, listener);
    }

    @Override
    boolean isReady() {
        return unsentBytes > 0 || toResend.bytes() > 0;
    }

    @Override
    Packet nextPacket() {
        Packet packet = toResend.poll();
        if (packet == null) {
            return super.nextPacket();
        }
        packet.resent = true;
        return packet;
    }

    /** Hands the application all that is now in order. */
    final void accept(long sequence, int bytes, long atPs) {
        if (sequence != expected) {
            keep(sequence, bytes);
            return;
        }
        long inOrderBytes = bytes;
        int mask = earlyBytes.length - 1;
        for (expected++; mask > 0 && earlyBytes[(int) expected & mask] > 0; expected++) {
            inOrderBytes += earlyBytes[(int) expected & mask];
            earlyBytes[(int) expected & mask] = 0;
        }
        deliver(inOrderBytes, atPs);
    }

    private void keep(long sequence, int bytes) {
        if (sequence - expected >= earlyBytes.length) {
            int[] larger = new int[4 * Integer.highestOneBit((int) (sequence - expected))];
            for (long kept = expected; kept < expected + earlyBytes.length; kept++) {
                larger[(int) kept & (larger.length - 1)] = earlyBytes[(int) kept & (earlyBytes.length - 1)];
            }
            earlyBytes = larger;
        }
        earlyBytes[(int) sequence & (earlyBytes.length - 1)] = bytes;
    }
}

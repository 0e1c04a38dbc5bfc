package io.fabrictwin.emulator.cells.hosts;

/** Recovery in outline, for designs that lose only to faults: what is lost is offered again after a fixed time. */
final class FixedDelayFlow extends Flow {
    private static final long RESEND_AFTER_PS = 100_000_000;

    FixedDelayFlow(Id id, Nic nic, Listener listener) {
        super(id, nic, listener);
    }

    @Override
    void arrived(Packet packet, long atPs) {
        int bytes = packet.bytes;
        nic.hosts.recycle(packet);
        deliver(bytes, atPs);
    }

    @Override
    void lost(Packet packet, long nowPs) {
        int bytes = packet.bytes;
        nic.hosts.recycle(packet);
        nic.context.events.at(nowPs + RESEND_AFTER_PS, laterPs -> offer(bytes, laterPs));
    }
}

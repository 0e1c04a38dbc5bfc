package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.wire.results.LinkWindow;

/** What a port, or one end of a link, says of itself.  */
public enum EndState {
    /** It has no status, and has not been seen to carry anything. */
    UNKNOWN(LinkWindow.State.UNKNOWN),
    UP(LinkWindow.State.UP),
    DOWN(LinkWindow.State.DOWN),
    /** It has no status, and carried nothing while its siblings were sprayed, or lost the signal that they have. */
    STALLED(LinkWindow.State.DOWN),
    ISOLATED(LinkWindow.State.ISOLATED);

    private final LinkWindow.State shown;

    EndState(LinkWindow.State shown) {
        this.shown = shown;
    }

    public boolean isDown() {
        return this == DOWN || this == STALLED;
    }

    public boolean isOut() {
        return isDown() || this == ISOLATED;
    }

    LinkWindow.State shown() {
        return shown;
    }
}

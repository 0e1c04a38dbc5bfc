package io.fabrictwin.schemas.input;

/** A password, token or community. It prints as stars, so a record that holds one is safe to log. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "***";
    }
}

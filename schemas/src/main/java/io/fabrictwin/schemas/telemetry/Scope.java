package io.fabrictwin.schemas.telemetry;

/** The fabric and the run (live, an import or a scenario) that data belongs to. Scopes never mix. */
public record Scope(String fabric, String run) {
    public static final String DEFAULT_FABRIC = "default";
    public static final String LIVE = "live";

    public static Scope live(String fabric) {
        return new Scope(fabric, LIVE);
    }

    public boolean isLive() {
        return run.equals(LIVE);
    }
}

package io.fabrictwin.analytics.store.read;

/** One of the twin's results, with the window that it is of. */
public record Windowed<T>(long endNs, long windowNs, T value) {}

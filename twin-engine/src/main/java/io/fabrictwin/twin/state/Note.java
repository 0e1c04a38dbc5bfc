package io.fabrictwin.twin.state;

/** What one device's part of a stage tells the next stage about one window. */
@SuppressWarnings("ArrayRecordComponent") // Passed on unread, and never compared.
public record Note(String from, byte[] body) {}

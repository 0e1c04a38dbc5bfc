/** The data directory, and the ClickHouse server that is started in it where the config names none. */
@NullMarked
package io.fabrictwin.app.storage;

import org.jspecify.annotations.NullMarked;

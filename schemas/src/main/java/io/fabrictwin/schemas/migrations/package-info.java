/** The versioned SQL that builds the store's tables and views. */
@NullMarked
package io.fabrictwin.schemas.migrations;

import org.jspecify.annotations.NullMarked;

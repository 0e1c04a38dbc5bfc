export const askWhatIf = () => {};
export const clearWhatIf = () => {};

package backend

func keepGeminiVariables(*invocation, Request) error { return nil }
